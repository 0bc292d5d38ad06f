import {
  AutoComplete,
  Button,
  DatePicker,
  Form,
  Input,
  InputNumber,
  Radio,
  Select,
  Slider,
  Switch,
} from 'antd';
import 'antd/dist/reset.css';
import dayjs from 'dayjs';
import { ACTION, COUNTRIES, PLANS, save } from './shared/app.js';
import { show } from './shared/react.jsx';

const ROOMS = Array.from({ length: 500 }, (_, index) => ({
  value: `r${index + 1}`,
  label: `Room ${index + 1}`,
}));

const item =
  (name, label, initial, control, toJson = (value) => value) =>
  () => (
    <Form
      {...ACTION}
      name="settings"
      initialValues={{ [name]: initial }}
      onFinish={(values) => save({ [name]: toJson(values[name]) })}
    >
      <div data-pling-name={name}>
        <Form.Item name={name} label={label}>
          {control}
        </Form.Item>
      </div>
      <Button type="primary" htmlType="submit">
        Save
      </Button>
    </Form>
  );

show({
  Input: item('title', 'Title', 'Old title', <Input />),
  Select: item('country', 'Country', 'fr', <Select options={COUNTRIES} />),
  'searchable Select': item(
    'country',
    'Country',
    'fr',
    <Select showSearch={{ optionFilterProp: 'label' }} options={COUNTRIES} />,
  ),
  'multiple Select': item(
    'markets',
    'Markets',
    ['fr', 'es'],
    <Select mode="multiple" options={COUNTRIES} />,
  ),
  'virtualised Select': item('room', 'Room', 'r1', <Select options={ROOMS} />),
  AutoComplete: item(
    'country',
    'Country',
    'France',
    <AutoComplete
      showSearch={{ filterOption: true }}
      options={COUNTRIES.map(({ label }) => ({ value: label }))}
    />,
  ),
  DatePicker: item(
    'due',
    'Due',
    dayjs('2024-01-15'),
    <DatePicker />,
    (date) => date?.format('YYYY-MM-DD') ?? null,
  ),
  InputNumber: item('quantity', 'Quantity', 3, <InputNumber min={1} max={99} />),
  Slider: item('volume', 'Volume', 20, <Slider step={5} />),
  Switch: item('alerts', 'Alerts', false, <Switch />),
  'Radio.Group': item('plan', 'Plan', 'p1', <Radio.Group options={PLANS} />),
});
