import { DataTable, DeleteWithConfirmButton, List, ReferenceField } from 'react-admin';
import { Records, searchFilter } from './records';

const filters = searchFilter('orders.search');

export const OrderActions = () => (
  <pling-action
    name="orders.delete"
    description="Delete an order"
    effect="destructive"
    steps="delete confirm"
  />
);

export const OrderList = () => (
  <List filters={filters}>
    <DataTable body={Records}>
      <DataTable.Col source="id" label="Order" />
      <DataTable.Col source="date" data-pling-field="date" />
      <DataTable.Col source="customerId" label="Customer" disableSort data-pling-field="customer">
        <ReferenceField source="customerId" reference="customers" />
      </DataTable.Col>
      <DataTable.Col source="status" data-pling-field="status" />
      <DataTable.NumberCol
        source="total"
        options={{ style: 'currency', currency: 'EUR' }}
        data-pling-field="total"
      />
      <DataTable.Col align="right">
        <DeleteWithConfirmButton data-pling-step="delete" />
      </DataTable.Col>
    </DataTable>
  </List>
);
